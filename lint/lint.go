// Package lint judges the settings of an input. It reads no file and changes none.
package lint

import (
	"cmp"
	"slices"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/describe"
	"github.com/cudalint/cudalint/internal/intent"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/opaque"
	"github.com/cudalint/cudalint/parse"
)

// Severity is how much a finding matters.
type Severity string

// The severities. Off only serves to switch a rule off.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
	Off     Severity = "off"
)

func (s Severity) isBelow(other Severity) bool {
	ascending := []Severity{Off, Note, Warning, Error}
	return slices.Index(ascending, s) < slices.Index(ascending, other)
}

// Options say what to check for.
type Options struct {
	// GPUs are the cards that the code must run on. With none, those checks are skipped.
	GPUs []cuda.GPU
	// Severities replace the rules' own. They cannot raise a finding that is not certain.
	Severities map[RuleID]Severity
	// Installed are the toolkits of the machine that builds, oldest first, if they are known.
	Installed []cuda.Toolkit

	opaque.Box[intent.Extras]
}

// Finding is one cause of trouble, however many files and configurations share it.
type Finding struct {
	Rule     RuleID
	Severity Severity
	// File, Line and Column point at the cause. Lines and columns count from 1.
	File          string
	Line, Column  int
	Message, Help string
	// Configurations are of the form "Debug|x64".
	Configurations, Sources []string

	opaque.Box[*intent.Evidence]
}

// Check runs every rule on an input. The findings are in the order of their place.
func Check(input *parse.Input, options Options) []Finding {
	extras := opaque.Get(options.Box)
	var checked *model.Input
	switch {
	case input != nil:
		checked = opaque.Get(input.Box).Model
	case extras.Machine != nil:
		checked = &model.Input{Kind: model.Computer, Path: machinePath}
	default:
		return nil
	}
	p := newPass(checked, options)
	for _, rule := range rules {
		if extras.Only == nil || extras.Only(rule.traits) {
			p.run(rule)
		}
	}
	if extras.Only != nil {
		return evidenceOf(p.groups)
	}
	p.explainMessages()
	p.noteUnexplainedFailure()
	p.hideAsides()
	findings := p.findingsOf(p.groups)
	if extras.KeepsHiddenGaps {
		for _, g := range p.hiddenGaps {
			g.IsHidden = true
		}
		findings = append(findings, p.findingsOf(p.hiddenGaps)...)
	}
	return findings
}

// evidenceOf makes findings that have neither words nor a place.
func evidenceOf(groups []*group) []Finding {
	findings := make([]Finding, len(groups))
	for i, g := range groups {
		findings[i] = Finding{Rule: g.rule.ID, Severity: g.severity, Box: opaque.Put(&g.Evidence)}
	}
	return findings
}

func (p *pass) findingsOf(groups []*group) []Finding {
	findings := make([]Finding, len(groups))
	var names describe.Names
	if len(groups) > 0 {
		names = describe.NamesOf(p.Input)
	}
	for i, group := range groups {
		findings[i] = p.findingOf(group, names)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return findings
}
