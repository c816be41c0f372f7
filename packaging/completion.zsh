#compdef smemlint
_gnu_generic "$@"
