SET {{scope}} idle_in_transaction_session_timeout = {{millis}};
--- A backend that is blocked in sending rows is not idle.
SET {{scope}} tcp_user_timeout = {{millis}};
--- A query otherwise runs on after its client has gone, until it has a row to send.
SET {{scope}} client_connection_check_interval = {{check_millis}}
