package due

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestQueueAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var q Queue[int]
	model := map[int]int64{}
	for _, unix := range random.Perm(5000) {
		key, at := random.IntN(50), time.Unix(int64(unix), 0)
		switch random.IntN(10) {
		case 0:
			want := slices.SortedFunc(maps.Keys(model), func(a, b int) int { return int(model[a] - model[b]) })
			want = slices.DeleteFunc(want, func(k int) bool { return model[k] > at.Unix() })
			if got := q.Take(at); !slices.Equal(got, want) {
				t.Fatalf("Take(%d) = %v, want %v", unix, got, want)
			}
			maps.DeleteFunc(model, func(_ int, due int64) bool { return due <= at.Unix() })
		case 1, 2:
			q.Remove(key)
			delete(model, key)
		default:
			q.Set(key, at)
			model[key] = at.Unix()
		}
	}
}
