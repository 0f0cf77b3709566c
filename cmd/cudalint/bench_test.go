package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/cudalint/cudalint/internal/fixture"
)

func benchmarkRun(b *testing.B, files fixture.Files, want status, args ...string) {
	b.Chdir(files.Write(b))
	b.ReportAllocs()
	for b.Loop() {
		if got := run(append(args, "--gpu", "RTX 4090"), nil, io.Discard, io.Discard); got != want {
			b.Fatalf("exit status %d", got)
		}
	}
}

func BenchmarkProjects(b *testing.B) {
	for _, count := range []int{1, 570, 5700} {
		b.Run(fmt.Sprint(count), func(b *testing.B) { benchmarkRun(b, sampleTree(count), clean) })
	}
}

// BenchmarkFaultyProjects has a finding in each project, whose fix is planned and proved.
func BenchmarkFaultyProjects(b *testing.B) { benchmarkRun(b, sampleTree(570), found, "--gpu", "6.2") }

// BenchmarkUpgrade takes architectures out of each project, and adds one.
func BenchmarkUpgrade(b *testing.B) {
	benchmarkRun(b, sampleTree(570), clean, "upgrade", "--diff", "--toolkit", "13.0", "--gpu", "12.0")
}

// BenchmarkItems checks a project, and plans and proves its fix.
func BenchmarkItems(b *testing.B) {
	for _, count := range []int{2000, 20000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var items strings.Builder
			for i := range count {
				fmt.Fprintf(&items, "    <CudaCompile Include=\"k%d.cu\" />\n", i)
			}
			benchmarkRun(b, fixture.Files{"app.vcxproj": fixture.Project{Items: items.String()}.String()}, found, "--diff")
		})
	}
}

func BenchmarkLogWithoutNvcc(b *testing.B) {
	const line = `1>C:\src\demo\mesh.cpp(123,45): warning C4244: conversion from 'double' to 'float', possible loss of data` + "\r\n"
	log := strings.Repeat(line, 500_000) + "nvcc -arch=sm_89 -c kernel.cu\r\n"
	b.SetBytes(int64(len(log)))
	benchmarkRun(b, fixture.Files{"build.log": log}, clean, "build.log")
}

// longCommand is a compile of a large CMake project, in which 20 files share their flags.
func longCommand(number, includes int) []string {
	command := []string{"/usr/local/cuda-12.4/bin/nvcc", "-g", "-arch=sm_89", fmt.Sprintf("-Dt%d_EXPORTS", number/20)}
	for i := range includes {
		command = append(command, fmt.Sprintf("-I/home/dev/src/third_party/library_%d/include", i))
	}
	return append(command, "-c", fmt.Sprintf("/home/dev/src/k%d.cu", number), "-o", fmt.Sprintf("k%d.o", number))
}

// databaseEntry is written with only one of Command and Arguments.
type databaseEntry struct {
	Directory string   `json:"directory"`
	Command   string   `json:"command,omitempty"`
	Arguments []string `json:"arguments,omitempty"`
}

func BenchmarkDatabase(b *testing.B) {
	line := func(number int) string { return strings.Join(longCommand(number, 60), " ") }
	shapes := []struct {
		name  string
		entry func(number int) databaseEntry
	}{
		{"commands", func(n int) databaseEntry { return databaseEntry{Command: line(n)} }},
		{"arguments", func(n int) databaseEntry { return databaseEntry{Arguments: longCommand(n, 60)} }},
		{"windows", func(n int) databaseEntry { return databaseEntry{Command: strings.ReplaceAll(line(n), "/", `\`)} }},
		{"own macro", func(n int) databaseEntry { return databaseEntry{Command: fmt.Sprintf("%s -DN=%d", line(n), n)} }},
		{"mostly host", func(n int) databaseEntry {
			if n%20 == 0 {
				return databaseEntry{Command: line(n)}
			}
			return databaseEntry{Command: strings.Replace(line(n), "nvcc", "c++", 1)}
		}},
	}
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			entries := make([]databaseEntry, 20_000)
			for i := range entries {
				entries[i] = shape.entry(i)
				entries[i].Directory = "/home/dev/build"
			}
			text, err := json.MarshalIndent(entries, "", "  ")
			if err != nil {
				b.Fatal(err)
			}
			b.SetBytes(int64(len(text)))
			benchmarkRun(b, fixture.Files{"compile_commands.json": string(text)}, found, "compile_commands.json")
		})
	}
}

// BenchmarkWrappedLog should read as many bytes a second in long commands as in short ones.
func BenchmarkWrappedLog(b *testing.B) {
	for _, includes := range []int{20, 200} {
		b.Run(fmt.Sprint(includes), func(b *testing.B) {
			var log strings.Builder
			for i := range 300 {
				for line := range slices.Chunk([]byte(strings.Join(longCommand(i, includes), " ")), 80) {
					fmt.Fprintf(&log, "%s\n", line)
				}
			}
			b.SetBytes(int64(log.Len()))
			benchmarkRun(b, fixture.Files{"build.log": log.String()}, found, "build.log")
		})
	}
}

func itemsNamed(names ...string) string {
	var items strings.Builder
	for _, name := range names {
		fmt.Fprintf(&items, "    <CudaCompile Include=%q />\n", name)
	}
	return items.String()
}

// BenchmarkNamedSources names each file of a project, as a pattern or a hook does.
func BenchmarkNamedSources(b *testing.B) {
	files := fixture.Files{}
	var names []string
	for i := range 2000 {
		names = append(names, fmt.Sprintf("k%d.cu", i))
		files[names[i]] = "__global__ void k() {}\n"
	}
	files["app.vcxproj"] = fixture.Project{Items: itemsNamed(names...)}.String()
	benchmarkRun(b, files, found, "*.cu")
}

// BenchmarkSharedHeaders has projects whose fixes are safe only once the same headers have been searched.
func BenchmarkSharedHeaders(b *testing.B) {
	files := fixture.Files{}
	for i := range 120 {
		source := fmt.Sprintf("k%d.cu", i)
		files[source] = "#include \"all.h\"\n__global__ void k() {}\n"
		files["all.h"] += fmt.Sprintf("#include \"h%d.h\"\n", i)
		files[fmt.Sprintf("h%d.h", i)] = "#pragma once\n" + strings.Repeat("__device__ int f(int x) { return x; }\n", 50)
		files[fmt.Sprintf("a%d.vcxproj", i)] = fixture.Project{Items: itemsNamed(source)}.String()
	}
	benchmarkRun(b, files, found)
}
