package wording

type (
	// And lists items in a sentence: "a, b and c".
	And []Text
	// Or lists alternatives: "a, b or c".
	Or []Text
)

func (l And) render(v Voice) string { return v.Render(joinList(l, listAnd)) }
func (l Or) render(v Voice) string  { return v.Render(joinList(l, listOr)) }

// joinList puts commas between items, and adds the last one by the given sentence.
func joinList(items []Text, addLast func(rest, last Text) Message) Text {
	last := len(items) - 1
	if last < 1 {
		return joinEach(items, addLast)
	}
	return addLast(joinEach(items[:last], listComma), items[last])
}

// joinEach adds each item to those before it by the same sentence.
func joinEach(items []Text, add func(rest, last Text) Message) Text {
	if len(items) == 0 {
		return Raw("")
	}
	text := items[0]
	for _, item := range items[1:] {
		text = add(text, item)
	}
	return text
}

// Each makes a text, or a person, of each item.
func Each[T, W any](items []T, text func(T) W) []W {
	texts := make([]W, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return texts
}

// withRanges words rising numbers one by one, but four or more in a row as one range.
func withRanges(values []int, single func(int) Text, between func(first, last int) Text) []Text {
	const shortestRange = 4
	var items []Text
	for len(values) > 0 {
		run := 1
		for run < len(values) && values[run] == values[0]+run {
			run++
		}
		if run >= shortestRange {
			items = append(items, between(values[0], values[run-1]))
		} else {
			items = append(items, Each(values[:run], single)...)
		}
		values = values[run:]
	}
	return items
}
