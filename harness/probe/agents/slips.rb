# frozen_string_literal: true

# Prints, as JSON, the slips of each file, and writes a copy of it that marks what would make them matter.
# Usage: ruby slips.rb DIRECTORY ERROR_PATTERN FILE...
# A site has two marks: `site` for a false value or for merely being run, and `site + 1` for a true value.

require "json"
begin
  require "prism"
rescue LoadError
  abort "slips need Prism: use Ruby 3.3 or later, or run `gem install prism`"
end

class Finder
  include Prism

  # A constant or a call would fill a cache at each site in each fork, so common sites set their marks inline.
  AGENT = "$phasediff"
  MARKS = "$phasediff_marks"
  BOUNDS = { "<": "<=", "<=": "<", ">": ">=", ">=": ">" }.freeze
  # These give the same answer for a list of one.
  LIST_PAIRS = { any?: "all?", all?: "any?", first: "last", last: "first", min: "max", max: "min" }.freeze
  PAIRS = {
    "==": "!=", "!=": "==", select: "reject", reject: "select", start_with?: "end_with?", end_with?: "start_with?",
    min_by: "max_by", max_by: "min_by", none?: "any?", reverse_each: "each", positive?: "negative?",
    negative?: "positive?", unshift: "push", shift: "pop", pop: "shift"
  }.freeze
  JUMPS = [ReturnNode, NextNode, BreakNode, RedoNode, RetryNode].freeze
  CONSTANTS = [SymbolNode, StringNode, IntegerNode, NilNode, TrueNode, FalseNode, ConstantReadNode, ConstantPathNode].freeze
  UPDATES = /\A(call|(instance_variable|index|call|local_variable)_(operator|or)_write|instance_variable_write)_node\z/
  OPERATORS = %i[== != < <= > >= ! [] + - * / % & | ===].freeze
  CONSUMERS = %i[shift pop next getc gets read advance add? delete].freeze

  attr_reader :slips, :marks

  def initialize(path, errors, marks)
    @source, @errors, @marks = File.binread(path), errors, marks
    @slips, @insertions, @nesting, @definition = [], [], [], nil
    visit(Prism.parse_file(path).value)
  end

  def instrumented
    position = 0
    pieces = @insertions.sort.flat_map do |offset, _, _, text|
      [@source.byteslice(position...offset), text.b].tap { position = offset }
    end
    pieces.join + @source.byteslice(position..)
  end

  private

  # `use` is what becomes of the node's value: :value, :truth or :unused.
  def visit(node, use = :value)
    case node
    when nil, DefinedNode, FlipFlopNode then nil
    when StatementsNode then statements(node, use)
    when ParenthesesNode then visit(node.body, use)
    when ElseNode then arm(node.statements, use)
    when RescueNode then [arm(node.statements), visit(node.compact_child_nodes.grep(RescueNode).first)]
    when ModuleNode, ClassNode then nested("#{node.is_a?(ClassNode) ? 'class' : 'module'} #{node.constant_path.slice};", node)
    when SingletonClassNode then nested("class << #{node.expression.slice};", node)
    when DefNode then definition(node)
    when IfNode, UnlessNode then conditional(node, use)
    when WhileNode, UntilNode then loop_of(node)
    when AndNode, OrNode then logical(node, use)
    when CaseNode then alternatives(node, use)
    when InNode then arm(node.statements, use)
    when MatchPredicateNode, MatchRequiredNode then visit(node.value)
    when CallNode then call(node, use)
    when ArrayNode then list(node)
    when IntegerNode then literal(node, "number off by one", (node.value + 1).to_s)
    when TrueNode, FalseNode then literal(node, "flipped boolean", node.is_a?(TrueNode) ? "false" : "true")
    else node.compact_child_nodes.each { |child| visit(child) }
    end
  end

  def nested(header, node)
    @nesting.push(header)
    visit(node.body)
    @nesting.pop
  end

  def definition(node)
    outer = @definition
    @definition ||= [node.location.start_line, node.name_loc.start_offset, node.location.end_offset, @nesting.join]
    # A heredoc that opens on the last line ends outside the method's own text.
    @definition = [0, 0, 0, ""] if !outer && !node.end_keyword_loc && heredoc?(node)
    name, @name = @name, node.name.to_s
    visit(node.parameters)
    arm(node.body, node.name == :initialize ? :unused : :value)
    @definition, @name = outer, name
  end

  # A body that no condition's marks account for gets a mark without a slip, so that marks tell as much as coverage.
  def arm(node, use = :value)
    first = node.body.first if node.is_a?(StatementsNode)
    wrap(first, "(#{set(new_site)};", ")") if first && @definition
    visit(node, use)
  end

  def statements(node, use, droppable: true)
    node.body.each do |statement|
      its_use = statement.equal?(node.body.last) ? use : :unused
      if droppable && its_use == :unused && @definition && UPDATES.match?(statement.type)
        site = new_site
        wrap(statement, "(#{set(site)};", ")")
        slip(statement, "dropped statement", "nil", site, [site])
      end
      visit(statement, its_use)
    end
  end

  def conditional(node, use)
    otherwise = node.compact_child_nodes.find { |child| !child.equal?(node.predicate) && !child.equal?(node.statements) }
    site = condition(node.predicate)
    body = node.statements&.body || []
    is_guard = site && !otherwise && !node.slice.start_with?("elsif") && body.size == 1 && leaves?(body[0])
    if is_guard
      firing = node.is_a?(IfNode) ? site + 1 : site
      slip(node, "dropped guard", "nil", site, pure?(node.predicate) ? [firing] : both(site))
    end
    statements(node.statements, use, droppable: !is_guard) if node.statements
    visit(otherwise, use)
  end

  def loop_of(node)
    condition(node.predicate)
    visit(node.statements, :unused)
  end

  def condition(node)
    site = truth(node, :truth)
    slip(node, "negated condition", "!(#{node.slice})", site, both(site)) if site
    @whole_condition = node
    visit(node, :truth)
    site
  end

  def logical(node, use)
    left, right = node.left, node.right
    is_and = node.is_a?(AndNode)
    left_use = use == :value ? :value : :truth
    first = truth(left, left_use)
    second = truth(right, use) if use == :truth
    if first
      decided, undecided = is_and ? both(first) : both(first).reverse
      overruled = second && pure?(right) ? second + (is_and ? 0 : 1) : undecided
      slip(node, "half a condition", left.slice, first, [overruled])
      unless leaves?(right)
        slip(node, "half a condition", right.slice, first, pure?(left) ? [decided] : both(first)) unless left.instance_of?(node.class)
        operator = { "&&" => "||", "||" => "&&", "and" => "or", "or" => "and" }.fetch(node.operator)
        operands = [left, right].map { |side| side.is_a?(AndNode) || side.is_a?(OrNode) ? "(#{side.slice})" : side.slice }
        slip(node, "and for or", "(#{operands.join(" #{operator} ")})", first, [decided, overruled])
      end
    end
    visit(left, left_use)
    visit(right, use == :unused ? :value : use)
  end

  def alternatives(node, use)
    subject = "phasediff_subject_#{site = new_site}"
    wrap(node.predicate, "(#{subject} = #{AGENT}.seen(#{site},(", ")))") if node.predicate
    visit(node.predicate)
    node.conditions.each do |clause|
      choices = clause.conditions
      if node.predicate && choices.size > 1
        tests = choices.each_index.map do |index|
          own = new_site
          drop(choices, index, "dropped alternative", site, [clause.statements ? own + 1 : site])
          is_plain = CONSTANTS.include?(choices[index].class) && !heredoc?(choices[index])
          "#{AGENT}.truth(#{own},#{is_plain ? "#{choices[index].slice} === #{subject}" : true});"
        end
        wrap(clause.statements, "(#{tests.join}", ")") if clause.statements
      end
      choices.each { |choice| visit(choice) }
      arm(clause.statements, use)
    end
    visit(node.compact_child_nodes.last, use) if node.compact_child_nodes.last.is_a?(ElseNode)
  end

  def call(node, use)
    receiver, arguments = node.receiver, node.arguments&.arguments || []
    if receiver && node.message_loc && !receiver.is_a?(SelfNode)
      if BOUNDS.key?(node.name) && arguments.size == 1 && !node.safe_navigation?
        renamed(node, "boundary", BOUNDS, "bound") { |site| [site + 1] }
      elsif LIST_PAIRS.key?(node.name)
        renamed(node, "wrong one of a pair", LIST_PAIRS, "several") { |site| arguments.empty? ? [site + 1] : both(site) }
      elsif PAIRS.key?(node.name) && !(node.equal?(@whole_condition) && OPERATORS.include?(node.name))
        renamed(node, "wrong one of a pair", PAIRS, "seen") { |site| [site] }
      end
    end
    if node.name == :include? && arguments.size == 1 && receiver.is_a?(ArrayNode) && table?(receiver)
      members(receiver)
    else
      visit(receiver, node.name == :! ? :truth : :value)
    end
    visit(node.arguments)
    if node.block.is_a?(BlockNode)
      arm(node.block.body, node.name.match?(/\A(each|reverse_each|times\z)/) ? :unused : :value)
    else
      visit(node.block)
    end
  end

  def renamed(node, kind, names, watcher)
    site = new_site
    wrap(node.receiver, "#{AGENT}.#{watcher}(#{site},(", "))")
    message = node.message_loc
    add(message.start_offset, message.end_offset, message.start_line, kind, names[node.name], site, yield(site))
  end

  def members(node)
    sites = node.elements.map { new_site }
    wrap(node, "#{AGENT}.members(#{sites[0]},", ")")
    sites.each_with_index { |site, index| drop(node.elements, index, "dropped element", sites[0], [site + 1]) }
  end

  def list(node)
    return node.elements.each { |element| visit(element) } unless table?(node)

    site = new_site
    wrap(node, "#{AGENT}.seen(#{site},", ")")
    node.elements.each_index { |index| drop(node.elements, index, "dropped element", site, [site]) }
  end

  def literal(node, kind, text)
    site = new_site
    wrap(node, "#{AGENT}.seen(#{site},", ")")
    slip(node, kind, text, site, [site])
  end

  def table?(node)
    node.opening_loc && node.elements.size > 1 && node.elements.all? { |element| CONSTANTS.include?(element.class) }
  end

  def leaves?(node) = JUMPS.include?(node.class) || (node.is_a?(CallNode) && (%i[raise fail].include?(node.name) || @errors.match?(node.slice)))

  def heredoc?(node) = node.slice.include?("<<") && any?(node) { |inner| inner.respond_to?(:heredoc?) && inner.heredoc? }

  def any?(node, &test) = test.call(node) || node.compact_child_nodes.any? { |child| any?(child, &test) }

  # Judged by names. Leaving out what is not pure may matter whatever its value was.
  def pure?(node)
    !any?(node) do |inner|
      next inner.type.match?(/write|yield|super|match_predicate/) unless inner.is_a?(CallNode)
      next false if OPERATORS.include?(inner.name)

      is_question = inner.name.end_with?("?") || (inner.receiver && !inner.arguments && !inner.name.end_with?("!"))
      !is_question || CONSUMERS.include?(inner.name)
    end
  end

  # Some nodes mean something else, or nothing, as an argument.
  def truth(node, use)
    bare = node
    bare = bare.compact_child_nodes.last while bare.is_a?(ParenthesesNode) || bare.is_a?(StatementsNode)
    return if JUMPS.include?(bare.class) || bare&.type&.match?(/flip_flop|match_last_line/)

    site = new_site
    if use == :truth
      wrap(node, "((", ") ? #{set(site + 1)} : !#{set(site)})")
    else
      wrap(node, "#{AGENT}.truth(#{site},(", "))")
    end
    site
  end

  def set(mark) = "(#{MARKS}[#{mark}]=#{'1'.ord})"

  def new_site = (@marks += 2) - 2

  def both(site) = [site, site + 1]

  # Outer nodes are wrapped first. At one offset, closings come before openings.
  def wrap(node, before, after)
    order = @insertions.size
    @insertions << [node.location.start_offset, 1, order, " #{before}"] << [node.location.end_offset, 0, -order, after]
  end

  # Lines keep their numbers.
  def slip(node, kind, text, site, marks)
    return if heredoc?(node)

    place = node.location
    missing = place.end_line - place.start_line - text.count("\n")
    text = "(#{text}#{"\n" * missing})" if missing.positive?
    add(place.start_offset, place.end_offset, place.start_line, kind, text, site, marks)
  end

  def drop(nodes, index, kind, site, marks)
    return if nodes.any? { |node| heredoc?(node) }

    place = nodes[index].location
    from, to = place.start_offset, place.end_offset
    if nodes[index + 1]
      to = nodes[index + 1].location.start_offset
    else
      from = nodes[index - 1].location.end_offset
    end
    lines = @source.byteslice(from...to).count("\n")
    add(from, to, place.start_line, kind, "\n" * lines, site, marks)
  end

  def add(from, to, line, kind, text, site, marks)
    @slips << [line, @name || "", kind, from, to, text, site, marks, @definition || [0, 0, 0, ""]]
  end
end

directory, pattern, *paths = ARGV
marks = 2 # the first site stands for every site of a file that cannot be marked
slips = paths.each_with_index.map do |path, index|
  finder = Finder.new(path, /\A(?:#{pattern})/, marks)
  marks, text = finder.marks, finder.instrumented
  unless Prism.parse(text.dup.force_encoding("UTF-8")).success?
    text = File.binread(path)
    finder.slips.each { |slip| slip[6, 2] = [0, [0]] }
  end
  File.binwrite("#{directory}/#{index}", text)
  finder.slips
end
puts JSON.generate({ marks:, slips: })
