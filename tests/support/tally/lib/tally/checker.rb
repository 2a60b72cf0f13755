# frozen_string_literal: true

module Tally
  class Checker
    LARGEST = 255

    def initialize(path, importers = [])
      @path = path
      @importers = [*importers, File.basename(path, ".tally")]
      @types = {}
    end

    # The type of each name that the file defines or imports.
    def types
      Parser.new(@path).program.each do |kind, line, name, value|
        found = kind == :import ? import(name, line) : { name => type(*value) }
        @types.merge!(found) { |twice| refuse(line, "#{twice} is defined twice") }
      end
      @types
    end

    private

    def import(name, line)
      path = File.join(File.dirname(@path), "#{name}.tally")
      refuse(line, "#{name} imports itself") if @importers.include?(name)
      refuse(line, "no module #{name}") unless File.file?(path)
      Checker.new(path, @importers).types
    end

    def type(kind, line, *parts)
      case kind
      when :number then parts[0] > LARGEST ? refuse(line, "#{parts[0]} is too large") : :int
      when :name then @types.fetch(parts[0]) { |name| refuse(line, "unknown name #{name}") }
      else
        refuse(line, "#{kind} needs two numbers") unless parts.all? { |part| type(*part) == :int }
        kind == :less ? :bool : :int
      end
    end

    def refuse(line, message) = raise(Refusal.new(@path, line, message))
  end
end
