package wording

import (
	"tickler/bot/internal/tasks"
	"tickler/nextcloud"
)

// What the bot says about saves by hand.
var (
	StaleSaveMerged = fixed("StaleSaveMerged")
	TasksReverted   = fixed("TasksReverted")
	QuotedLine      = with2("QuotedLine", "Line", "Quote")
)

// TaskEdit says what an edit has done to a task.
func TaskEdit(e tasks.Edit) Text {
	return map[tasks.Op]func(Text) Message{
		tasks.OpAdd: TaskAdded, tasks.OpRemove: TaskRemoved, tasks.OpTick: TaskDone, tasks.OpUntick: TaskReopened,
	}[e.Op](Title(e.Text))
}

// LostTasks tells a user how a save of TODO.md has taken back their changes by chat.
func LostTasks(user nextcloud.UserID, edits []tasks.Edit) Text {
	return Joined{"\n\n", []Text{Lines(Spaced(Mention(user), TasksReverted), List{Dashes, Each(edits, TaskEdit)}), SayUndo}}
}
