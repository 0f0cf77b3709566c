package cudasource

import (
	"strings"
	"sync"

	"github.com/cudalint/cudalint/internal/facts"
)

// A wordRole is the set of reasons for which an outline heeds a word.
type wordRole uint8

const (
	watched wordRole = 1 << iota
	surveyed
	companion
	startsAsm
	showsDevice
	showsKernel
)

// A vocabulary holds every word that some kind of search looks for.
type vocabulary struct {
	roles map[string]wordRole
	sieve sieve
	// watchesNPP stands for the thousands of names that start with "npp".
	watchesNPP bool
}

func (v *vocabulary) add(role wordRole, words ...string) {
	for _, word := range words {
		v.roles[word] |= role
		v.sieve.add(hashOf(word))
	}
}

func (v *vocabulary) isNPP(word string) bool { return v.watchesNPP && strings.HasPrefix(word, "npp") }

func (v *vocabulary) roleOf(word string) wordRole {
	switch {
	case v.isNPP(word):
		return watched | surveyed
	case v.sieve.mayHave(hashOf(word)):
		return v.roles[word]
	}
	return 0
}

func newVocabulary() *vocabulary {
	v := &vocabulary{roles: map[string]wordRole{}, sieve: newSieve(1 << 17)}
	v.add(showsDevice, deviceWords...)
	v.add(showsKernel, kernelWords...)
	v.add(startsAsm, "asm", "__asm__", "__asm")
	v.add(watched, staticAssert)
	for _, feature := range facts.Features() {
		if feature.Kind != facts.Header && feature.Kind != facts.Instruction {
			v.add(watched, feature.Name)
		}
		v.add(companion, feature.With...)
	}
	return v
}

// A survey has a vocabulary of its own, so that no other search pays for the table of names.
var (
	plainVocabulary  = sync.OnceValue(newVocabulary)
	surveyVocabulary = sync.OnceValue(func() *vocabulary {
		v := newVocabulary()
		v.add(watched|surveyed, surveyWords()...)
		v.watchesNPP = true
		return v
	})
)

// A sieve has a bit set for each of some words. It spares most other words a closer look.
type sieve []uint64

func newSieve(bits int) sieve { return make(sieve, bits/64+1) }

type wordHash uint32

// hashOf goes by the length and three bytes, so that it takes no longer for a long word.
func hashOf(word string) wordHash {
	const scatter = 0x9E3779B1
	first, middle, last := wordHash(word[0]), wordHash(word[len(word)/2]), wordHash(word[len(word)-1])
	return (wordHash(len(word))<<24 | first<<16 | middle<<8 | last) * scatter
}

func (s sieve) bitOf(hash wordHash) uint64 { return uint64(hash) * uint64(len(s)*64) >> 32 }

func (s sieve) add(hash wordHash) {
	bit := s.bitOf(hash)
	s[bit/64] |= 1 << (bit % 64)
}

func (s sieve) mayHave(hash wordHash) bool {
	bit := s.bitOf(hash)
	return s[bit/64]&(1<<(bit%64)) != 0
}
