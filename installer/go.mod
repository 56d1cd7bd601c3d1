module github.com/ov-guard/ov/installer

go 1.26.0

require (
	github.com/goccy/go-yaml v1.19.2
	github.com/google/renameio/v2 v2.0.2
	github.com/ov-guard/ov/shared v0.0.0
	github.com/pelletier/go-toml/v2 v2.4.3
	github.com/tidwall/jsonc v0.3.3
)

replace github.com/ov-guard/ov/shared => ../shared
