package secret

import "github.com/ov-guard/ov/detectors/secret/internal/contextual"

// IsStock reports whether a value is made only of stock words and counting digits, as postgres and test123 are.
func IsStock(value string) bool { return contextual.IsStock(value) }

// IsPlaceholder reports whether a value says that it is not the real one, as your-key-here does.
func IsPlaceholder(value string) bool { return contextual.IsPlaceholder(value) }
