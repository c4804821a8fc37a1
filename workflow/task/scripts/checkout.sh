# Puts the branch on the commit that was sent. Given: branch.
enter
git checkout --quiet --no-track -B "$branch" refs/ccmux/start -- || exit
git update-ref -d refs/ccmux/start
git branch --quiet --set-upstream-to "origin/$branch" >/dev/null 2>&1
exit 0
