package mail

import (
	"errors"
	"slices"

	"github.com/wneessen/go-mail/smtp"

	"tickler/config"
)

var errNoMechanism = errors.New("the mail server offers no way to sign in with a password")

// passwordAuth picks a mechanism that the server offers. The library's own
// choice rules out PLAIN and LOGIN on a connection that it did not encrypt itself.
type passwordAuth struct {
	smtp.Auth
	server config.SMTP
}

func (a *passwordAuth) Start(info *smtp.ServerInfo) (string, []byte, error) {
	user, password := a.server.User, a.server.Password.Reveal()
	inTheClear := a.server.Security == config.Insecure
	switch {
	case slices.Contains(info.Auth, "PLAIN"):
		a.Auth = smtp.PlainAuth("", user, password, a.server.Host, inTheClear)
	case slices.Contains(info.Auth, "LOGIN"):
		a.Auth = smtp.LoginAuth(user, password, a.server.Host, inTheClear)
	case slices.Contains(info.Auth, "SCRAM-SHA-256"):
		a.Auth = smtp.ScramSHA256Auth(user, password)
	case slices.Contains(info.Auth, "CRAM-MD5"):
		a.Auth = smtp.CRAMMD5Auth(user, password)
	default:
		return "", nil, errNoMechanism
	}
	return a.Auth.Start(info)
}
