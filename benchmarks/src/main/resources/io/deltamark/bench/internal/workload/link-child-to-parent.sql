CREATE INDEX {{index}} ON {{child}} (data_object_id)
/
ALTER TABLE {{child}} ADD FOREIGN KEY (data_object_id) REFERENCES {{parent}} (object_id)
