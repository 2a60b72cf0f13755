# frozen_string_literal: true

# Calls a Ruby compiler again and again in this one process, under the probe's agent. resident.py starts it.
# Usage: ruby resident.rb MEGABYTES SCRIPT AGENT PRELOAD...
# A request is a line: the time limit, a slip or `none`, and each argument in hex. The compiler's streams go to
# the files `1` and `2`. A reply is a line: the exit status, `late` or `reload`, and then the marks in binary.

lambda do
  megabytes, script, *preload = ARGV
  ARGV.clear
  $PROGRAM_NAME = script
  requests, replies, home = STDIN.dup, STDOUT.dup, Dir.pwd
  STDIN.reopen(File::NULL)
  STDOUT.reopen(File::NULL)
  Process.setrlimit(:DATA, Integer(megabytes) << 20) if RUBY_PLATFORM.include?("linux")
  ENV["PHASEDIFF_PROBE_RESIDENT"] = "1"
  preload.each { |entry| File.directory?(entry) ? $LOAD_PATH.unshift(entry) : require(entry) }
  agent = PhasediffAgent
  agent.finish_loading
  at_load, search_path, late = agent::MARKS.dup, $LOAD_PATH.dup, Class.new(Exception)
  in_force = nil
  # Compiling takes seconds, which a few calls do not repay, and is lost on methods that keep changing.
  jit_after = 30 unless agent::MODE == "slip"
  replies.sync = true
  replies.puts("ready")

  swap = lambda do |slip|
    next true if slip == in_force

    agent.__send__(:redefine, in_force.dup.tap { |undone| undone.to, undone.text = undone.from, "" }) if in_force
    in_force = (slip if slip && agent.__send__(:redefine, slip))
    in_force == slip
  end

  call = lambda do |seconds|
    Thread.new do
      sleep seconds
      Thread.main.raise(late)
    end
    load script
    0
  rescue SystemExit => error
    error.status
  rescue late
    "late"
  rescue Exception => error
    STDERR.write(error.full_message(highlight: false)[0, 4000])
    1
  ensure
    (Thread.list - [Thread.main]).each(&:kill)
  end

  requests.each_line.with_index do |line, count|
    RubyVM::YJIT.enable if count == jit_after && defined?(RubyVM::YJIT.enable)
    seconds, slip, *args = line.chomp.split(/ /, -1)
    $stdout, $stderr = [STDOUT, STDERR].each { |stream| stream.reopen("#{home}/#{stream.fileno}", "w") }
    ARGV.replace(args.map { |word| [word].pack("H*").force_encoding(Encoding.find("locale")) })
    agent::MARKS.replace(at_load)
    status = swap.call(agent.__send__(:read_slip, slip)) ? call.call(Float(seconds)) : "reload"
    [STDOUT, STDERR].each(&:flush)
    $LOAD_PATH.replace(search_path) unless $LOAD_PATH == search_path
    replies.puts("#{status} #{agent::MARKS.pack('C*')}")
  end
end.call
