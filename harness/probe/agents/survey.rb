# frozen_string_literal: true

# Prints, as JSON, what Coverage can count in each file, with its methods and error sites. It runs none of them.
# Usage: ruby survey.rb ERROR_PATTERN FILE...

require "coverage"
require "json"
begin
  require "prism"
rescue LoadError
  # Before Ruby 3.3 it is a gem. Only error sites need it.
end

def methods_in(code, found = [])
  lines = code.trace_points.map(&:first)
  code.each_child { |child| lines << methods_in(child, found)[1] }
  found << [code.label, code.first_lineno, lines.max] if code.trace_points.any? { |_, event| event == :call }
  [found, lines.max || 0]
end

# Each with the line on which its statement starts. In `x or raise`, Coverage cannot tell whether it ran.
def error_calls(node, pattern, line = 1, found = [])
  case node
  when Prism::CallNode
    if pattern.match?(node.slice)
      return found << [node.location.start_line, node.location.start_column, line]
    end
  when Prism::AndNode, Prism::OrNode
    return error_calls(node.left, pattern, line, found)
  end
  node.compact_child_nodes.each do |child|
    error_calls(child, pattern, node.is_a?(Prism::StatementsNode) ? child.location.start_line : line, found)
  end
  found
end

pattern = /\A(?:#{ARGV.shift})/
$VERBOSE = nil
Coverage.start(lines: true, branches: true)
codes = ARGV.to_h do |path|
  stop = TracePoint.new(:script_compiled) { |event| throw :compiled, event.instruction_sequence }
  [path, catch(:compiled) { stop.enable { load path } }]
rescue SyntaxError => error
  abort "#{path} is not valid Ruby: #{error.message.lines.first}"
end
counts = Coverage.result
surveys = codes.map do |path, code|
  lines, branches = counts.fetch(path).values_at(:lines, :branches)
  {
    lines: lines.each_index.select { |index| lines[index] }.map(&:succ),
    branches: branches.flat_map { |fork, arms| arms.keys.map { |arm| [fork[2], arm[2..], fork[2..]] } },
    functions: methods_in(code).first,
    errors: defined?(Prism) ? error_calls(Prism.parse_file(path).value, pattern) : []
  }
end
puts JSON.generate(surveys)
