# Runs the program until the VM starts on the deoptimization that deoptcheck has announced.
set breakpoint pending on
set print thread-events off
# The VM handles these itself.
handle SIGSEGV SIGBUS SIGILL SIGFPE SIGUSR2 nostop noprint pass
break Deoptimization::fetch_unroll_info
break Deoptimization::uncommon_trap
disable 1 2
break deoptcheck_before_deoptimization
commands
  silent
  enable 1 2
  continue
end
commands 1 2
  disable 1 2
end
break deoptcheck_before_call
run
