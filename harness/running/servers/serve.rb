# frozen_string_literal: true

# Keeps a Ruby compiler loaded and forks it for each call. docs/reference/cache.md gives the protocol.
# Usage: ruby serve.rb file SCRIPT PRELOAD...
# Everything lives in blocks, so that the compiler meets no name of ours.

require "socket"

lambda do
  _kind, script, *preload = ARGV
  ARGV.clear
  $PROGRAM_NAME = script
  channel = UNIXSocket.for_fd(STDIN.fcntl(0, 3)) # F_DUPFD
  channel.close_on_exec = true
  channel.binmode
  STDIN.reopen(File::NULL)

  count_files = -> { Dir.children("/dev/fd").size }
  files_at_start = nil
  # Registered first, so it runs last. It skips freeing the heap, unless open files still need a flush.
  at_exit do
    if files_at_start && ($!.nil? || $!.is_a?(SystemExit)) && count_files.call == files_at_start
      [$stdout, $stderr, STDOUT, STDERR].each { |stream| stream.flush unless stream.closed? }
      exit!($!&.status || 0)
    end
  end

  # A script that turns the JIT on would compile anew in every fork, at several times the cost of the call.
  if defined?(RubyVM::YJIT.enable)
    RubyVM::YJIT.singleton_class.prepend(Module.new { def enable(**) = false })
  end

  preload.each { |entry| File.directory?(entry) ? $LOAD_PATH.unshift(entry) : require(entry) }
  # Putting the first directory first again changes no search, but has every fork examine the path anew.
  $LOAD_PATH.define_singleton_method(:unshift) { |*new| new == first(new.size) ? self : super(*new) }
  raise "a thread started while loading would not survive a fork" if Thread.list.size > 1
  raise "a script with __END__ needs DATA" if File.binread(script).match?(/^__END__\r?$/)

  code = RubyVM::InstructionSequence.compile_file(script)
  [STDOUT, STDERR].each(&:flush)
  Process.warmup if Process.respond_to?(:warmup)
  channel.write("ready\n")

  # Only a child leaves this loop.
  while true
    begin
      streams = Array.new(2) { channel.recv_io }
    rescue SocketError, SystemCallError
      exit!(0)
    end
    request = channel.read(Integer(channel.gets)).force_encoding(Encoding.find("locale"))
    child = fork
    break unless child

    streams.each(&:close)
    _, status = Process.wait2(child)
    channel.write("exited #{status.exitstatus || -status.termsig}\n")
  end

  # A collection touches, and so copies, every page. Most calls end before they need one.
  unless GC.disable
    Thread.new do
      sleep 0.05 while Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) < 0.25
      GC.enable
    end
  end
  Process.setpgid(0, 0)
  channel.write("started #{Process.pid}\n")
  channel.close
  STDOUT.reopen(streams[0])
  STDERR.reopen(streams[1])
  STDOUT.sync = false
  STDERR.sync = true
  streams.each(&:close)
  directory, scratch, *args = request.b.split("\0", -1).map { |word| word.force_encoding(request.encoding) }
  Dir.chdir(directory)
  ENV["TMPDIR"] = scratch
  ARGV.replace(args.each(&:freeze))
  files_at_start = count_files.call

  begin
    code.eval
  rescue Exception => error
    cause = error
    while cause && !cause.frozen?
      cause.set_backtrace(cause.backtrace.reject { |frame| frame.start_with?(__FILE__) }) if cause.backtrace
      cause = cause.cause
    end
    raise
  end
end.call
