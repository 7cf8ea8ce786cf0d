SELECT {{values}}
FROM ({{candidates}}) c
JOIN {{table}} t ON {{match}} {{where}}
