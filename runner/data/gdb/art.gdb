# Runs the program until the VM starts on the deoptimization that deoptcheck has announced.
set breakpoint pending on
set print thread-events off
# The VM handles these itself.
handle SIGSEGV SIGBUS SIG33 nostop noprint pass
break art::QuickExceptionHandler::DeoptimizeStack
break art::QuickExceptionHandler::DeoptimizeSingleFrame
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
