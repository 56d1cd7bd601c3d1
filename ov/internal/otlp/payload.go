package otlp

import (
	"cmp"
	"encoding/json"
	"os"
	"os/user"
	"strconv"

	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/shared/verdict"
)

// The numbers of OpenTelemetry's severity scale.
const (
	severityInfo = 9
	severityWarn = 13
)

type object = map[string]any

// attributes is a list of OTLP key-value pairs.
type attributes []object

func (a *attributes) add(key string, value object) {
	*a = append(*a, object{"key": key, "value": value})
}

func (a *attributes) text(key, value string) {
	if value != "" {
		a.add(key, object{"stringValue": value})
	}
}

// number writes a string, as OTLP's JSON does for every 64-bit integer.
func (a *attributes) number(key string, value int64) {
	a.add(key, object{"intValue": strconv.FormatInt(value, 10)})
}

func (a *attributes) ruling(prefix string, r audit.Ruling) {
	a.text(prefix+"decision", r.Decision.String())
	a.text(prefix+"guard", r.Guard)
	a.text(prefix+"rule", r.Rule)
	a.text(prefix+"layer", r.Layer)
	a.add(prefix+"monitored", object{"boolValue": r.Monitored})
}

// Sender describes this machine to the collector.
type Sender struct {
	Version string
	// Serial is that of the team's bundle, or zero.
	Serial int64
}

func (s Sender) resource() object {
	var a attributes
	host, _ := os.Hostname()
	name := os.Getenv("USER")
	if current, err := user.Current(); err == nil {
		name = cmp.Or(current.Username, name)
	}
	a.text("service.name", "ov")
	a.text("service.version", s.Version)
	a.text("host.name", host)
	a.text("user.name", name)
	if s.Serial > 0 {
		a.number("ov.policy.serial", s.Serial)
	}
	return object{"attributes": a}
}

// payload returns the body of one export request.
func (s Sender) payload(records []audit.Record, summaries bool) ([]byte, error) {
	entries := make([]object, len(records))
	for i, record := range records {
		if !summaries {
			record.Summary = ""
		}
		entries[i] = entry(record)
	}
	scope := object{"scope": object{"name": "ov", "version": s.Version}, "logRecords": entries}
	return json.Marshal(object{"resourceLogs": []object{{"resource": s.resource(), "scopeLogs": []object{scope}}}})
}

// entry names each field that leaves the machine. The record's fingerprints stay.
func entry(r audit.Record) object {
	var a attributes
	a.text("log.record.uid", r.ID)
	a.text("session.id", r.Session)
	a.text("tool_use_id", r.ToolUseID)
	a.text("tool_name", r.Tool)
	a.text("ov.agent", string(r.Agent))
	a.text("ov.summary", r.Summary)
	a.text("ov.project", r.Project)
	a.ruling("ov.", r.Ruling)
	if len(r.Also) > 0 {
		others := make([]object, len(r.Also))
		for i, ruling := range r.Also {
			var fields attributes
			fields.ruling("", ruling)
			others[i] = object{"kvlistValue": object{"values": fields}}
		}
		a.add("ov.also", object{"arrayValue": object{"values": others}})
	}
	if r.Usage != nil {
		a.number("ov.review.latency_ms", r.Usage.LatencyMS)
		a.number("ov.review.input_tokens", int64(r.Usage.InputTokens))
		a.number("ov.review.output_tokens", int64(r.Usage.OutputTokens))
	}
	number, name := severityInfo, "INFO"
	if r.Decision > verdict.Allow {
		number, name = severityWarn, "WARN"
	}
	at := strconv.FormatInt(r.Time.UnixNano(), 10)
	return object{
		"timeUnixNano": at, "observedTimeUnixNano": at,
		"severityNumber": number, "severityText": name,
		"eventName":  "ov.decision",
		"body":       object{"stringValue": r.Decision.String() + " " + r.Rule},
		"attributes": a,
	}
}
