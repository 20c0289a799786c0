package checks

import (
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/kernel"
)

// Version is this release.
const Version = "0.4.0"

func provenance(options Options, started time.Time) evidence.Provenance {
	return evidence.Provenance{
		Version: Version, Commit: commit(), Seed: options.Seed, Thorough: options.Effort == Thorough,
		Go: runtime.Version(), Processor: processor(), Cores: runtime.GOMAXPROCS(0), Kernel: kernel.Name(),
		Started: started.UTC().Format(time.RFC3339), Seconds: time.Since(started).Seconds(),
	}
}

// commit returns the module version that the Go tool stamped on the binary, which ends in the commit.
func commit() string {
	if build, stamped := debug.ReadBuildInfo(); stamped && build.Main.Version != "(devel)" {
		return build.Main.Version
	}
	return ""
}

func processor() string {
	platform := runtime.GOOS + "/" + runtime.GOARCH
	description, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(description); model != nil {
		return string(model[1]) + ", " + platform
	}
	return platform
}
