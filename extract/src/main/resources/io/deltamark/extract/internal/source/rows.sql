SELECT {{values}}
FROM {{table}} t {{where}}
