package cli

import "runtime/debug"

// unknownVersion is the version of a program that Go built with no commit: by go run, or outside a clone.
const unknownVersion = "unknown"

// version returns the program's version, from the build information that Go puts in it.
func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return versionOf(build)
	}
	return unknownVersion
}

// versionOf prefers the module's version, which is a tag or holds the date and hash of a commit.
func versionOf(build *debug.BuildInfo) string {
	if build.Main.Version != "" && build.Main.Version != "(devel)" {
		return build.Main.Version
	}
	for _, setting := range build.Settings {
		if setting.Key == "vcs.revision" {
			return setting.Value
		}
	}
	return unknownVersion
}

// versionText returns what --version prints after the program's name.
func versionText(version string) string {
	if version == unknownVersion {
		return version + " (Go recorded no commit in this build; `go install .` in a clone records it)"
	}
	return version
}
