package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

const (
	minRounds = 3
	// minSample is how long a job repeats in one round, so that a quick one
	// gets many samples beside a slow peer, and is not always run on cold caches.
	minSample = 20 * time.Millisecond

	tableHead = "| Row | `ov`, ms | × empty | Peak, MiB | Beside it, ms | Target | Result |\n" +
		"|---|--:|--:|--:|---|---|---|"
)

// row is one line of the table.
type row struct {
	name string
	// jobs sets up ov's job, followed by those that it is compared with.
	jobs    func(*lab) []job
	targets []target
}

// measurement holds a row's medians in milliseconds.
type measurement struct {
	ov, empty float64
	others    []float64
	labels    []string
	peakMiB   float64
}

// measure runs the row's jobs and the empty program in turns, in a new order each round.
func (r row) measure(l *lab, budget time.Duration) (measurement, error) {
	defer l.close()
	jobs := r.jobs(l)
	jobs = append(jobs, job{argv: []string{"empty"}, home: jobs[0].home})
	for _, j := range jobs {
		l.do(j)
	}
	if l.err != nil {
		return measurement{}, l.err
	}

	samples := make([][]time.Duration, len(jobs))
	for round, start := 0, time.Now(); round < minRounds || time.Since(start) < budget; round++ {
		for _, i := range rand.Perm(len(jobs)) {
			for spent := time.Duration(0); spent < minSample; {
				took, err := jobs[i].run(nil, nil)
				if err != nil {
					return measurement{}, err
				}
				samples[i] = append(samples[i], took)
				spent += took
			}
		}
	}

	m := measurement{ov: median(samples[0]), empty: median(samples[len(jobs)-1])}
	for i := 1; i < len(jobs)-1; i++ {
		m.others = append(m.others, median(samples[i]))
		m.labels = append(m.labels, cmp.Or(jobs[i].label, jobs[i].argv[0]))
	}
	// The last run must still do the work of the first: no cap or cache may have cut it short.
	l.do(jobs[0])
	var err error
	m.peakMiB, err = jobs[0].peakMemory()
	return m, cmp.Or(l.err, err)
}

func median(samples []time.Duration) float64 {
	slices.Sort(samples)
	return float64(samples[len(samples)/2]) / float64(time.Millisecond)
}

func (r row) line(m measurement) string {
	var beside, goals, results []string
	for i, label := range m.labels {
		beside = append(beside, label+" "+figure(m.others[i]))
	}
	if beside == nil {
		beside = []string{"empty " + figure(m.empty)}
	}
	for _, t := range r.targets {
		value := t.value(m)
		verdict := "met"
		if t.atLeast && value < t.limit || !t.atLeast && value > t.limit {
			verdict = "**missed**"
		}
		goals = append(goals, fmt.Sprintf(t.wording, t.limit))
		results = append(results, verdict+" ("+figure(value)+")")
	}
	var ratio, peak string
	if m.empty > 0 { // The row is one process.
		ratio, peak = figure(m.ov/m.empty), fmt.Sprintf("%.0f", m.peakMiB)
	}
	return "| " + strings.Join([]string{
		r.name, figure(m.ov), ratio, peak,
		strings.Join(beside, ", "), strings.Join(goals, ", "), strings.Join(results, ", "),
	}, " | ") + " |"
}

// figure rounds to about three digits.
func figure(value float64) string {
	switch {
	case value >= 100:
		return fmt.Sprintf("%.0f", value)
	case value >= 10:
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.2f", value)
}
