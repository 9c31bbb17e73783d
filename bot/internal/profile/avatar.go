package profile

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
)

const avatarSize = 256

// stroke is a line with round ends, in a picture that spans -1 to 1. One of no length is a disc.
type stroke struct {
	x1, y1, x2, y2, radius float64
	ink                    float64 // 1 for white, 0 for the background
}

// alarmClock is drawn in this order, and fits the circle that Talk crops to.
var alarmClock = []stroke{
	{-.40, -.40, -.40, -.40, .22, 1}, {.40, -.40, .40, -.40, .22, 1}, // bells
	{0, .06, 0, .06, .61, 0},                                // the gap below them
	{0, .06, -.42, .60, .06, 1}, {0, .06, .42, .60, .06, 1}, // feet
	{0, .06, 0, .06, .54, 1},                                    // face
	{-.19, -.08, 0, .14, .055, 0}, {0, .14, .29, -.20, .055, 0}, // hands, which make a tick
}

// avatar returns a PNG of a white alarm clock on teal.
func avatar() []byte {
	const pixel = 2.0 / avatarSize
	picture := image.NewRGBA(image.Rect(0, 0, avatarSize, avatarSize))
	for row := range avatarSize {
		for column := range avatarSize {
			var white float64
			for _, s := range alarmClock {
				covered := 0.5 + (s.radius-s.distance((float64(column)+0.5)*pixel-1, (float64(row)+0.5)*pixel-1))/pixel
				white += (s.ink - white) * min(max(covered, 0), 1)
			}
			mix := func(background float64) uint8 { return uint8(background + (255-background)*white) }
			picture.SetRGBA(column, row, color.RGBA{mix(15), mix(118), mix(110), 255})
		}
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // into memory
	return file.Bytes()
}

// distance is that of a point from the middle of the line.
func (s stroke) distance(x, y float64) float64 {
	dx, dy, along := s.x2-s.x1, s.y2-s.y1, 0.0
	if dx != 0 || dy != 0 {
		along = min(max(((x-s.x1)*dx+(y-s.y1)*dy)/(dx*dx+dy*dy), 0), 1)
	}
	return math.Hypot(x-s.x1-along*dx, y-s.y1-along*dy)
}
