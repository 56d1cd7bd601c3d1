package allowance

// tagLength is 32 bits, so that two values of one file do not share a tag.
const tagLength = 8

// Tagger returns the function that gives a value its tag: the same every time, and of no
// use in guessing the value without the key. It is nil until Fingerprint has made the key.
func (s *Set) Tagger() func(value string) string {
	if s == nil {
		return nil
	}
	key, err := s.currentKey()
	if err != nil {
		return nil
	}
	// A tag goes to the model and a fingerprint into the log. Neither gives away the other.
	return func(value string) string { return fingerprint(key, "tag\x00"+value)[:tagLength] }
}
