package main

import "slices"

// target is a limit on one figure of a measurement.
type target struct {
	// wording is a format for the limit.
	wording string
	limit   float64
	atLeast bool
	value   func(measurement) float64
}

// instant is the target of every small hook call.
func instant() target { return timesEmpty(2.25) }

func timesEmpty(times float64) target {
	ratio := func(m measurement) float64 { return m.ov / m.empty }
	return target{wording: "≤ %g× empty", limit: times, value: ratio}
}

// faster compares ov with the fastest of its peers.
func faster(times float64) target {
	lead := func(m measurement) float64 { return slices.Min(m.others) / m.ov }
	return target{wording: "≥ %g× faster", limit: times, atLeast: true, value: lead}
}

// adds limits what ov takes beyond the job beside it.
func adds(milliseconds float64) target {
	added := func(m measurement) float64 { return m.ov - m.others[0] }
	return target{wording: "adds ≤ %g ms", limit: milliseconds, value: added}
}

func within(milliseconds float64) target {
	return target{wording: "≤ %g ms", limit: milliseconds, value: func(m measurement) float64 { return m.ov }}
}

func memory(mebibytes float64) target {
	return target{wording: "≤ %g MiB", limit: mebibytes, value: func(m measurement) float64 { return m.peakMiB }}
}

// throughput is for a job that handles size bytes.
func throughput(megabytesPerSecond float64, size int) target {
	rate := func(m measurement) float64 { return float64(size) / kb / m.ov }
	return target{wording: "≥ %g MB/s", limit: megabytesPerSecond, atLeast: true, value: rate}
}

// timesPeer limits ov to a multiple of the job beside it, which the table calls peer.
func timesPeer(times float64, peer string) target {
	ratio := func(m measurement) float64 { return m.ov / m.others[0] }
	return target{wording: "≤ %g× " + peer, limit: times, value: ratio}
}
