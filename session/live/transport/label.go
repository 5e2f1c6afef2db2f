package transport

import (
	"path"
	"slices"
	"strings"
)

var (
	launchers = strings.Fields("npx npm pnpm pnpx yarn bun bunx node tsx deno uv uvx pipx poetry py " +
		"go cargo java dotnet ruby php docker podman sh bash zsh cmd env run exec dlx tool")
	flagsWithValue = strings.Fields("-e -p -r -v -w --env --env-file --volume --mount --name --network " +
		"--directory --project --from --with --python --require --import")
	fileSuffixes = strings.Fields(".js .cjs .mjs .ts .cts .mts .py .rb .php .go .sh .jar .dll .exe .cmd .bat")
	// Names of files and folders that every project has.
	commonNames = []string{"", ".", "..", "index", "main", "__main__", "dist", "build", "src", "lib", "bin"}
)

// label names a server after the first word of its command that is not a launcher or a launcher's option.
func label(command []string) string {
	for i, word := range command {
		isOption := strings.HasPrefix(word, "-") || word == "/c" || i > 0 && slices.Contains(flagsWithValue, command[i-1])
		isSetting := strings.Count(word, "=") == 1 // Two pin a version.
		if word == "-c" {
			break
		}
		if name := shortName(word); name != "" && !isOption && !isSetting && !isLauncher(name) {
			return name
		}
	}
	if len(command) == 0 {
		return ""
	}
	return shortName(command[0])
}

func isLauncher(name string) bool {
	return slices.Contains(launchers, name) || strings.TrimRight(name, "0123456789.") == "python"
}

// shortName returns the last distinctive part of a path or a package's name.
func shortName(word string) string {
	parts := strings.Split(path.Clean(strings.ReplaceAll(word, `\`, "/")), "/")
	for _, name := range slices.Backward(parts) {
		if version := strings.IndexAny(name, "@:="); version >= 0 {
			name = name[:version]
		}
		if suffix := path.Ext(name); slices.Contains(fileSuffixes, strings.ToLower(suffix)) {
			name = strings.TrimSuffix(name, suffix)
		}
		if !slices.Contains(commonNames, name) {
			return name
		}
	}
	return ""
}
