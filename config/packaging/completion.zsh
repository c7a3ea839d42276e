#compdef benchwarmer
# Completes commands and options from the program's own help.
local -a commands_offered chosen
commands_offered=(${(f)"$($words[1] --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')"})
chosen=(${${words[2,CURRENT-1]}:*commands_offered})
if [[ $PREFIX == -* ]]; then
  compadd -- $($words[1] $chosen[1] --help | grep -oE -- '--[a-z][a-z-]+')
elif (( ! $#chosen )) && [[ $words[CURRENT-1] != (-C|--database) ]]; then
  compadd -a commands_offered
else
  _files
fi
