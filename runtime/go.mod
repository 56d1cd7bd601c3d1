module github.com/ov-guard/ov/runtime

go 1.26.0

require (
	github.com/ov-guard/ov/detectors v0.0.0
	github.com/ov-guard/ov/shared v0.0.0
	golang.org/x/text v0.45.0
)

require (
	github.com/pelletier/go-toml/v2 v2.4.3 // indirect
	mvdan.cc/sh/v3 v3.15.0 // indirect
)

replace (
	github.com/ov-guard/ov/detectors => ../detectors
	github.com/ov-guard/ov/shared => ../shared
)
