# The proof: exit 0 promotes the conjecture, and exit 1 says that it is not proven.
# It must then also exit 1 on a fixture in the .trap folder beside it, which $TRAP_FIXTURE names.
echo 'There is no proof yet.'
exit 1
