# frozen_string_literal: true

# Usage: ruby call.rb SLIP file SCRIPT ARGUMENT...

require_relative "agent"

PhasediffAgent.call
load $PROGRAM_NAME
