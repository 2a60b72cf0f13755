# The one thing that the parser needs from a `package.toml`: where the package's modules start.
import files
import scanner
import strings
import tree

public function source_root(folder: str) -> str:
    let written = setting(files.read_source(strings.concat(folder, "/package.toml")).text, "[package]", "source_root")
    if written != "":
        return files.absolute(strings.fill2("{}/{}", folder, written))
    return if files.exists(strings.concat(folder, "/src/.")): strings.concat(folder, "/src") else: folder

## The text between the quotes of a line `key = "text"` under a heading, or the empty string.
function setting(manifest: str, heading: str, key: str) -> str:
    let lines = tree.split(manifest, '\n')
    var under_heading = false
    for index in 0..tree.count(lines):
        let line = scanner.trimmed(tree.text_at(lines, index))
        let equals = strings.find(line, '=', 0)
        if strings.starts_with(line, "["):
            under_heading = strings.starts_with(line, heading)
        else if under_heading and scanner.trimmed(strings.slice(line, 0, equals)) == key:
            let value = scanner.trimmed(strings.after(line, equals + 1))
            return strings.slice(value, 1, strings.find(value, strings.byte_at(value, 0), 1))
    return ""
