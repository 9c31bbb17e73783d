package wording

import (
	"testing"

	"tickler/bot/internal/locale"
	"tickler/scheduler/rule"
)

func TestWordingThatOnlySomeLanguagesNeed(t *testing.T) {
	cron := func(expr string) Text { return Repeat(rule.Schedule{Cron: []string{expr}}) }
	awaited := func(persons ...Person) Text { return StillWaitingFor(People{Persons: persons}) }
	for _, c := range []struct {
		language locale.Code
		text     Text
		want     string
	}{
		{"fr", Title("Poubelles: papier"), "Poubelles\u00a0: papier"},
		{"fr", Title("Voir http://a.test à 9:30 : vite :) "), "Voir http://a.test à 9:30 : vite :)"},
		{"en", Title("Bins: paper"), "Bins: paper"},
		{"fr", awaited(You), "J'attends encore ta confirmation."},
		{"fr", awaited(You, Named(Raw("Anne"))), "J'attends encore la confirmation d'Anne et la tienne."},
		{"es", awaited(Named(Raw("Inés"))), "Sigo esperando la confirmación de Inés."},
		{"fr", cron("15 * * * *"), "toutes les heures (à 09h15, etc.)"},
		{"es", cron("15,50 * * * *"), "a los 15 y 50 minutos de cada hora"},
		{"es", cron("0 9 * 6,7 1"), "todos los lunes de junio y julio a las 09:00"},
		{"es", cron("0 9 * 6 1-5"), "de lunes a viernes durante junio a las 09:00"},
		{"es", cron("0 9 L-2 * *"), "el antepenúltimo día de cada mes a las 09:00"},
		{"de", cron("0 9 L-3 * *"), "am viertletzten Tag jedes Monats um 09:00 Uhr"},
	} {
		if got := (Voice{Language: c.language, Plain: true}).Render(c.text); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
