SELECT GET_LOCK('{{schema}}', 0)
