# frozen_string_literal: true

module Tally
  # Each node is a kind, a line and its parts.
  class Parser
    LOOSEST_FIRST = %i[less plus times].freeze

    def initialize(path)
      @path = path
      @tokens = Lexer.tokens(path)
      @line = 1
    end

    def program
      statements = []
      statements << statement until @tokens.empty?
      statements
    end

    private

    def statement
      return [:import, @line, expect(:name)] if take(:import)

      expect(:let)
      head = [:let, @line, expect(:name)]
      expect(:equals)
      head << expression
    end

    def expression(level = 0)
      operator = LOOSEST_FIRST[level] or return atom
      left = expression(level + 1)
      left = [operator, @line, left, expression(level + 1)] while take(operator)
      left
    end

    def atom
      return expression.tap { expect(:close) } if take(:open)

      number = take(:number)
      return [:number, @line, Integer(number, 10)] if number

      name = expect(:name)
      [:name, @line, name]
    end

    def take(kind)
      return unless @tokens.dig(0, 0) == kind

      _, text, @line = @tokens.shift
      text.undump
    end

    def expect(kind) = take(kind) || raise(Refusal.new(@path, @line, "expected #{kind}"))
  end
end
