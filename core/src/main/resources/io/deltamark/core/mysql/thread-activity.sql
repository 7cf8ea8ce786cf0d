--- A proxy reports ids of its own. If no thread has this id, any Deltamark query that has run long
--- enough is taken to be ours.
SELECT COALESCE(MAX(CASE WHEN id = {{id}} THEN working END),
                MAX(working AND own AND time >= {{waited}} / 2),
                0)
FROM (SELECT id, time, LOCATE('deltamark */', info) > 0 AS own,
             command <> 'Sleep' AND COALESCE(state, '') NOT IN
               ('Writing to net', 'Reading from net', 'Sending to client', 'Receiving from client') AS working
      FROM information_schema.processlist WHERE id <> CONNECTION_ID()) p
LIMIT 1
