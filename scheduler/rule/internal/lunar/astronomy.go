package lunar

import "math"

// The figures are from Jean Meeus, Astronomical Algorithms (2nd ed.), and from
// the ΔT polynomials of Espenak and Meeus. Angles are in degrees.

const (
	j2000         = 2451545.0     // the Julian day of noon on 1 January 2000
	lunationZero  = 2451550.09766 // the mean new moon of 6 January 2000
	synodicMonth  = 29.530588861
	secondsPerDay = 86400
)

// newMoonTerms are the periodic terms of a new moon: an amplitude in days, and
// the multiples of the sun's anomaly, the moon's anomaly and its latitude.
var newMoonTerms = [...]struct{ amplitude, sun, moon, latitude float64 }{
	{-0.40720, 0, 1, 0}, {0.17241, 1, 0, 0}, {0.01608, 0, 2, 0}, {0.01039, 0, 0, 2},
	{0.00739, -1, 1, 0}, {-0.00514, 1, 1, 0}, {0.00208, 2, 0, 0}, {-0.00111, 0, 1, -2},
	{-0.00057, 0, 1, 2}, {0.00056, 1, 2, 0}, {-0.00042, 0, 3, 0}, {0.00042, 1, 0, 2},
	{0.00038, 1, 0, -2}, {-0.00024, -1, 2, 0}, {-0.00007, 2, 1, 0}, {0.00004, 0, 2, -2},
	{0.00004, 3, 0, 0}, {0.00003, 1, 1, -2}, {0.00003, 0, 2, 2}, {-0.00003, 1, 1, 2},
	{0.00003, -1, 1, 2}, {-0.00002, -1, 1, -2}, {-0.00002, 1, 3, 0}, {0.00002, 0, 4, 0},
}

// planetTerms are the pulls of the planets: an amplitude in days, and an angle
// that grows with each lunation and with the square of the centuries.
var planetTerms = [...]struct{ amplitude, phase, rate, drift float64 }{
	{0.000325, 299.77, 0.107408, -0.009173}, {0.000165, 251.88, 0.016321, 0},
	{0.000164, 251.83, 26.651886, 0}, {0.000126, 349.42, 36.412478, 0},
	{0.000110, 84.66, 18.206239, 0}, {0.000062, 141.74, 53.303771, 0},
	{0.000060, 207.14, 2.453732, 0}, {0.000056, 154.84, 7.306860, 0},
	{0.000047, 34.52, 27.261239, 0}, {0.000042, 207.19, 0.121824, 0},
	{0.000040, 291.34, 1.844379, 0}, {0.000037, 161.72, 24.198154, 0},
	{0.000035, 239.56, 25.513099, 0}, {0.000023, 331.55, 3.592518, 0},
}

// newMoon returns the Julian day, in universal time, of a lunation's new moon (chapter 49).
func newMoon(lunation int) float64 {
	k := float64(lunation)
	t := k / 1236.85
	eccentricity := polynomial(t, 1, -0.002516, -0.0000074)
	sun := 29.10535670*k + polynomial(t, 2.5534, 0, -0.0000014, -0.00000011)
	moon := 385.81693528*k + polynomial(t, 201.5643, 0, 0.0107582, 0.00001238, -0.000000058)
	latitude := 390.67050284*k + polynomial(t, 160.7108, 0, -0.0016118, -0.00000227, 0.000000011)
	node := -1.56375588*k + polynomial(t, 124.7746, 0, 0.0020672, 0.00000215)

	day := synodicMonth*k + polynomial(t, lunationZero, 0, 0.00015437, -0.000000150, 0.00000000073)
	day -= 0.00017 * sin(node)
	for _, term := range newMoonTerms {
		angle := term.sun*sun + term.moon*moon + term.latitude*latitude
		day += term.amplitude * math.Pow(eccentricity, math.Abs(term.sun)) * sin(angle)
	}
	for _, term := range planetTerms {
		day += term.amplitude * sin(term.phase+term.rate*k+term.drift*t*t)
	}
	return day - deltaT(day)/secondsPerDay
}

// sunLongitude returns the sun's apparent longitude, from 0 to 360, on a Julian
// day in universal time (chapter 25).
func sunLongitude(day float64) float64 {
	t := (day + deltaT(day)/secondsPerDay - j2000) / 36525
	anomaly := polynomial(t, 357.52911, 35999.05029, -0.0001537)
	centre := polynomial(t, 1.914602, -0.004817, -0.000014)*sin(anomaly) +
		polynomial(t, 0.019993, -0.000101)*sin(2*anomaly) + 0.000289*sin(3*anomaly)
	longitude := polynomial(t, 280.46646, 36000.76983, 0.0003032) + centre - 0.00569 - 0.00478*sin(125.04-1934.136*t)
	return longitude - 360*math.Floor(longitude/360)
}

// deltaT returns the seconds by which the Earth's rotation lags behind uniform time.
func deltaT(day float64) float64 {
	year := 2000 + (day-j2000)/365.25
	longTerm := polynomial((year-1820)/100, -20, 0, 32)
	switch {
	case year < 1941 || year >= 2150:
		return longTerm
	case year < 1961:
		return polynomial(year-1950, 29.07, 0.407, -1.0/233, 1.0/2547)
	case year < 1986:
		return polynomial(year-1975, 45.45, 1.067, -1.0/260, -1.0/718)
	case year < 2005:
		return polynomial(year-2000, 63.86, 0.3345, -0.060374, 0.0017275, 0.000651814, 0.00002373599)
	case year < 2050:
		return polynomial(year-2000, 62.92, 0.32217, 0.005589)
	}
	return longTerm - 0.5628*(2150-year)
}

// polynomial takes its coefficients from the constant one upwards.
func polynomial(x float64, coefficients ...float64) float64 {
	sum, power := 0.0, 1.0
	for _, c := range coefficients {
		sum += c * power
		power *= x
	}
	return sum
}

func sin(degrees float64) float64 { return math.Sin(degrees * math.Pi / 180) }
