package contextual

// IsStock is isStock for other packages.
func IsStock(value string) bool { return isStock(value) }

// IsPlaceholder is isPlaceholder for other packages.
func IsPlaceholder(value string) bool { return isPlaceholder(value) }
