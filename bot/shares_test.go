package bot

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAFolderThatMustExpireIsRenewed(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t)
		defer s.close()
		s.server.SetShareExpiry(7, true)
		s.direct([]string{"known", "linh"})
		s.direct([]string{"jump", "2027-03-06", "10:00"})
		time.Sleep(time.Minute)
		if shares := s.server.Shares(botID); len(shares) != 1 || shares[0].Expires != "2027-03-12" || shares[0].Mailed {
			t.Errorf("got %+v, want one share that is not mailed and ends on 2027-03-12", shares)
		}
	})
}
