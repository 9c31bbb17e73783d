package wording

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"tickler/bot/internal/locale"
	"tickler/scheduler/rule"
)

// The sentences about the user's public holidays.
var (
	HolidaysSet   = with1("HolidaysSet", "Region")
	UnknownRegion = with2("UnknownRegion", "Words", "Known")

	holidaysAre  = with1("HolidaysAre", "Region")
	knownRegions = with2("KnownRegions", "Countries", "Examples")
)

// Region is the name of a country or a part of one.
type Region rule.Region

func (r Region) render(v Voice) string {
	return slices.Concat(locale.Get(v.Language).Regions[string(r)], locale.Get(locale.English).Regions[string(r)], []string{string(r)})[0]
}

// KnownRegions names the countries, and one part of each that has parts.
type KnownRegions struct{}

func (KnownRegions) render(v Voice) string {
	var countries []string
	for _, region := range rule.Regions() {
		if !strings.Contains(string(region), "-") {
			countries = append(countries, v.Render(Region(region)))
		}
	}
	slices.SortFunc(countries, func(a, b string) int { return strings.Compare(bareLetters(a), bareLetters(b)) })
	names := And(Each(countries, func(name string) Text { return Raw(name) }))
	return v.Render(knownRegions(names, Or{Region("DE-BY"), Region("CH-ZH"), Region("AU-VIC")}))
}

// bareLetters drops the accents, which do not count in alphabetical order.
func bareLetters(text string) string {
	return string(slices.DeleteFunc([]rune(norm.NFD.String(text)), func(r rune) bool { return unicode.Is(unicode.Mn, r) }))
}
