module github.com/ov-guard/ov/detectors

go 1.26.0

require (
	github.com/google/go-cmp v0.7.0
	github.com/ov-guard/ov/shared v0.0.0
	github.com/pelletier/go-toml/v2 v2.4.3
	golang.org/x/text v0.45.0
	mvdan.cc/sh/v3 v3.15.0
	pgregory.net/rapid v1.3.0
)

replace github.com/ov-guard/ov/shared => ../shared
