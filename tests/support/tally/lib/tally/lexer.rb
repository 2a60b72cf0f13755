# frozen_string_literal: true

module Tally
  module Lexer
    KEYWORDS = %w[import let].freeze
    SIGNS = { "+" => :plus, "*" => :times, "<" => :less, "=" => :equals, "(" => :open, ")" => :close }.freeze

    # Each token is a kind, a text and a line.
    def self.tokens(path)
      File.readlines(path).each.with_index(1).flat_map do |text, line|
        text.sub(/#.*/, "").scan(/\d+|[a-z_]\w*|\S/).map { |word| [kind(word, path, line), word.inspect, line] }
      end
    end

    def self.kind(word, path, line)
      return word.to_sym if KEYWORDS.include?(word)
      return :number if word.match?(/\A\d/)
      return :name if word.match?(/\A[a-z_]/)

      SIGNS.fetch(word) { raise Refusal.new(path, line, "stray character #{word.inspect}") }
    end
  end
end
