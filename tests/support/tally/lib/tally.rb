# frozen_string_literal: true

require_relative "tally/lexer"
require_relative "tally/parser"
require_relative "tally/checker"

# The front end of a tiny language, for tests that need a compiler in Ruby:
#
#   import shapes                # the names of shapes.tally, beside this file
#   let fits = (side + 1) * 2 < 10
module Tally
  class Refusal < StandardError
    def initialize(path, line, message) = super("#{path}:#{line}: error: #{message}")
  end

  def self.lex(path) = Lexer.tokens(path)
  def self.parse(path) = Parser.new(path).program
  def self.check(path) = Checker.new(path).types.to_a
  def self.dump(tree) = tree.is_a?(Array) ? "(#{tree.map { |part| dump(part) }.join(' ')})" : tree.to_s

  def self.main(arguments)
    phase, path = arguments
    unless arguments.size == 2 && %w[lex parse check].include?(phase)
      warn "usage: tally lex|parse|check FILE"
      return 2
    end
    puts dump([phase, *public_send(phase, path)])
    0
  rescue Refusal => e
    warn e.message
    1
  end
end
