package cli

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/wholefile"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// Every flag or argument that names a file has one of these types, or is a priorArgument or a plotPath.
// They are checked together before the command runs.
type (
	inputPath       string
	outputPath      string
	outputDirectory string // the command makes it, if need be
)

// prepareFiles refuses, before any work, an output that cannot be written, or that is an input or another output.
// Then it reads each prior that is a file.
func (s *session) prepareFiles(command *kong.Context) error {
	var (
		outputs, directories []string
		priors               []*priorArgument
	)
	for _, value := range givenValues(command) {
		switch path := value.(type) {
		case *inputPath:
			s.inputs = append(s.inputs, string(*path))
		case *[]inputPath:
			for _, each := range *path {
				s.inputs = append(s.inputs, string(each))
			}
		case *priorArgument:
			if path.isFile() {
				s.inputs, priors = append(s.inputs, string(*path)), append(priors, path)
			}
		case *outputPath:
			outputs = append(outputs, string(*path))
		case *plotPath:
			outputs = append(outputs, string(*path))
		case *outputDirectory:
			directories = append(directories, filepath.Clean(string(*path)))
		}
	}
	if err := s.checkDistinct(outputs); err != nil {
		return err
	}
	if err := checkWritable(outputs, directories); err != nil {
		return err
	}
	for _, prior := range priors {
		if err := prior.load(s); err != nil {
			return err
		}
	}
	return nil
}

// givenValues returns a pointer to each flag and argument that the command line sets.
func givenValues(command *kong.Context) (values []any) {
	for _, step := range command.Path {
		value := step.Positional
		if step.Flag != nil {
			value = step.Flag.Value
		}
		if value == nil {
			continue
		}
		pointer := value.Target.Addr().Interface()
		if text, isText := pointer.(*string); isText && value.Tag.Has("law") {
			pointer = (*priorArgument)(text)
		}
		if !slices.Contains(values, pointer) {
			values = append(values, pointer)
		}
	}
	return values
}

// checkDistinct refuses an output that is an input, or another output.
func (s *session) checkDistinct(outputs []string) error {
	for i, output := range outputs {
		for _, other := range slices.Concat(s.inputs, outputs[:i]) {
			if wholefile.Same(output, other) {
				return errs.Input("%q would be written over %q: give another name", output, other)
			}
		}
	}
	return nil
}

func checkWritable(outputs, directories []string) error {
	for _, directory := range directories {
		if err := checkDirectory(directory); err != nil {
			return err
		}
	}
	for _, output := range outputs {
		parent := filepath.Dir(output)
		if _, err := os.Stat(parent); err != nil && slices.Contains(directories, parent) {
			continue // it is yet to be made
		}
		if err := wholefile.Check(output); err != nil {
			return err
		}
	}
	return nil
}

// checkDirectory tries the directory, or the nearest one above it that exists.
func checkDirectory(path string) error {
	info, err := os.Stat(path)
	switch parent := filepath.Dir(path); {
	case errors.Is(err, os.ErrNotExist) && parent != path:
		return checkDirectory(parent)
	case err != nil || !info.IsDir():
		return errs.Input("%q is not a directory: give another path", path)
	}
	return wholefile.Check(filepath.Join(path, "figure.svg"))
}

// write is the one way in which a command writes files. They change together, and none is an input.
func (s *session) write(files ...wholefile.File) error {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	if err := s.checkDistinct(paths); err != nil {
		return err
	}
	return wholefile.Write(s.ctx, files...)
}
