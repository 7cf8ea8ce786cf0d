DO $$
BEGIN
  {{revoke_floor}}
END $$
