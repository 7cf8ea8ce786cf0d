--- A scan finishes the block cleanout that a large transaction leaves to the next reader.
SELECT /*+ FULL(t) */ COUNT(*) FROM {{table}} t
