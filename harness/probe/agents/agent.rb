# frozen_string_literal: true

# Loaded before a Ruby compiler, to measure it or to slip one line of it. probe/agent.py sets the variables.
# It requires nothing but `coverage`, so that the compiler meets the libraries that it always does.

module PhasediffAgent
  MODE = ENV.delete("PHASEDIFF_PROBE_MODE")
  PLAN = ENV.delete("PHASEDIFF_PROBE_PLAN")
  FILES = PLAN ? File.binread("#{PLAN}/files").force_encoding("UTF-8").split("\0").each_with_index.to_h : {}
  MARKS = Array.new(MODE == "infect" ? Integer(File.read("#{PLAN}/marks")) : 0, "0".ord)
  SET = "1".ord
  Slip = Struct.new(:path, :from, :to, :text, :def_line, :name_from, :def_to, :nesting)

  # Stands for the left side of `<` and its kin, and marks whether the two sides were equal.
  class Bound
    def initialize(mark, left)
      @mark, @left = mark, left
    end

    def <(other) = @left < noted(other)

    def <=(other) = @left <= noted(other)

    def >(other) = @left > noted(other)

    def >=(other) = @left >= noted(other)

    def noted(right)
      plain = (Numeric === @left && Numeric === right) || (String === @left && String === right)
      PhasediffAgent.truth(@mark, !plain || @left == right)
      right
    end
  end

  # Stands for a list that is asked `include?`, and marks the element that answered.
  Members = Struct.new(:mark, :list) do
    def include?(item)
      index = list.index(item)
      MARKS[mark] = SET
      index ? PhasediffAgent.truth(mark + 2 * index, true) : false
    end
  end

  # Outside `class << self`, where the JIT would check each constant at each call.
  def self.truth(mark, value)
    MARKS[value ? mark + 1 : mark] = SET
    value
  end

  def self.seen(mark, value = nil)
    MARKS[mark] = SET
    value
  end

  def self.bound(mark, left) = Bound.new(mark, left)

  def self.members(mark, list) = Members.new(mark, list)

  def self.several(mark, list)
    truth(mark, !(Array === list && list.size == 1))
    list
  end

  class << self
    attr_reader :owner

    def start
      @slip = read_slip(ENV.delete("PHASEDIFF_PROBE_SLIP"))
      @is_resident = ENV.delete("PHASEDIFF_PROBE_RESIDENT")
      @loaded, @indexes, @ran = {}, {}, {}
      if MODE == "cover"
        require "coverage"
        Coverage.start(lines: true, branches: true)
      elsif MODE == "slip"
        @watch = TracePoint.new(:call) { |call| @ran[[call.path, call.lineno]] = true }.tap(&:enable)
      end
    end

    # The code to use for a file, or nil to let Ruby compile it, which is what Coverage counts.
    def code(path)
      real = File.realpath(path).force_encoding("UTF-8")
      @loaded[real], @indexes[path] = path, FILES[real]
      return FILES.key?(real) ? nil : RubyVM::InstructionSequence.compile_file(path) if MODE == "cover"

      text = File.binread("#{PLAN}/#{FILES[real]}") if MODE == "infect" && FILES.key?(real)
      # Where the process lasts, a constant's cache is filled once, and is then far quicker than a global.
      text&.gsub!(/\$phasediff(_marks)?/n) { "::PhasediffAgent#{'::MARKS' if $1}" } if @is_resident
      text = edited(@slip) if @slip&.path == real
      text && RubyVM::InstructionSequence.compile(text.force_encoding("UTF-8"), path, real)
    end

    # In a warm server, before its first fork.
    def finish_loading
      @at_load ||= findings if MODE == "cover" # a fork clears Coverage's counts
      return unless @watch&.enabled?

      @watch.disable
      [Method, UnboundMethod].each { |kind| ObjectSpace.each_object(kind) { |held| @ran[held.source_location] = true } }
      @methods = Hash.new { |known, place| known[place] = [] }
      ObjectSpace.each_object(Module).flat_map { |owner| owner.singleton_class? ? [owner] : [owner, owner.singleton_class] }
        .uniq.each { |owner| index_methods(owner) }
    end

    def call
      slip, _kind, script = ARGV.shift(3)
      @watch&.disable
      if (slip = read_slip(slip))
        @slip = slip
        if @loaded.key?(slip.path) && !redefine(slip)
          report("reload")
          exit!(0)
        end
      end
      at_exit { report([*@at_load, findings].join(" ")) } unless MODE == "slip"
      $PROGRAM_NAME = script
    end

    private

    def read_slip(word)
      return if word.nil? || word == "none"

      path, from, to, text, *numbers, nesting = [word].pack("H*").split("\0", -1)
      Slip.new(path.force_encoding("UTF-8"), from.to_i, to.to_i, text, *numbers.map(&:to_i), nesting)
    end

    def edited(slip)
      File.binread(slip.path).tap { |text| text[slip.from...slip.to] = slip.text }
    end

    def index_methods(owner)
      %i[public protected private].each do |visibility|
        owner.__send__(:"#{visibility}_instance_methods", false).each do |name|
          method = Module.instance_method(:instance_method).bind_call(owner, name)
          @methods[method.source_location] << [owner, name, method.original_name, visibility]
        rescue NameError
          next # only its visibility is set here, and what it refers to is gone
        end
      end
    end

    # Defines the edited method over the loaded one. False where that would not equal loading the edited file.
    def redefine(slip)
      place = [@loaded[slip.path], slip.def_line]
      copies = @methods&.fetch(place, nil)
      return false if !copies || @ran[place] || copies.any? { |owner, name, original| name != original || owner.frozen? }
      return false if copies.uniq { |_, name| name }.size > 1

      text = edited(slip)
      return false if text.match?(/^\s*using\s/n)

      comments = text[/\A(?:\xEF\xBB\xBF)?(?:\s*#.*\n)*/n] # magic ones among them
      definition = text[slip.name_from...(slip.def_to + slip.text.size - (slip.to - slip.from))]
      source = "#{comments}#{slip.nesting}::PhasediffAgent.owner.class_eval { def #{definition}\n}#{';end' * slip.nesting.count(';')}"
      code = RubyVM::InstructionSequence.compile(source.force_encoding("UTF-8"), place[0], slip.path, slip.def_line - comments.count("\n"))
      verbose, $VERBOSE = $VERBOSE, nil
      copies.each do |owner, name, _, visibility|
        @owner = owner
        code.eval
        owner.__send__(visibility, name)
      end
      $VERBOSE = verbose
      true
    end

    def findings
      case MODE
      when "infect" then hex(MARKS)
      when "cover" then Coverage.peek_result.filter_map { |path, counts| covered(path, counts) }.join(" ")
      else own_files.map { |path| path.unpack1("H*") }.join(" ")
      end
    end

    def covered(path, counts)
      index = @indexes[path] or return
      lists = [counts[:lines].compact, counts[:branches].values.flat_map(&:values)]
      [index, *lists.map { |list| hex(list.map! { |count| count > 0 ? SET : SET - 1 }) }].join(":")
    end

    def hex(digits) = digits.pack("C*").reverse.to_i(2).to_s(16)

    # Libraries are left out, unless the compiler is itself installed as one.
    def own_files
      require "rbconfig"
      libraries = [*RbConfig::CONFIG.values_at("rubylibprefix", "rubyarchdir"), *(Gem.path if defined?(Gem))]
      libraries = libraries.select { |path| File.exist?(path) }.map { |path| "#{File.realpath(path)}/" }
      own_gem = File.realpath($PROGRAM_NAME)[%r{.*/gems/[^/]+/}]
      @loaded.keys.select { |path| !path.start_with?(*libraries) || (own_gem && path.start_with?(own_gem)) }
    end

    def report(text)
      STDERR.write("\0phasediff:#{text}\0\n") unless STDERR.closed?
    end
  end

  $phasediff, $phasediff_marks = self, MARKS
  start
  RubyVM::InstructionSequence.define_singleton_method(:load_iseq) { |path| PhasediffAgent.code(path) }
  Process.singleton_class.prepend(Module.new do
    def _fork
      PhasediffAgent.finish_loading
      super
    end
  end)
end
