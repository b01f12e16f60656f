{
  global: GetPjrtApi;
  local: *;
};
