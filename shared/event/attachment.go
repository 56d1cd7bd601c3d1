package event

// Attachment is a file that an agent sends to the model with no call for it.
type Attachment struct {
	Cause Cause
	// File has the Path, and may have FirstLine and Lines.
	File Action
}

// Cause is the reason why a file is attached.
type Cause uint8

// The causes.
const (
	// InCommand is the body of a slash command or a skill, or a file that it mentions.
	InCommand Cause = iota + 1
	// Watched is a file that was just written. Until it is read, any change to it is sent.
	Watched
	// Changed is a Watched file that has changed.
	Changed
)
