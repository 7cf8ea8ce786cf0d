UPDATE {{consumers}} SET needed_from = {{dropped}}
WHERE consumer_name = {{consumer}} AND needed_from <> {{dropped}}{{of_table}}
