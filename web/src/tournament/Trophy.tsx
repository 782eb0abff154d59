export function Trophy() {
  return (
    <svg class="trophy" viewBox="0 0 24 24" aria-hidden="true">
      <path d="M7 3h10v7a5 5 0 0 1-10 0zM8 21l1-3h6l1 3z" fill="currentColor" />
      <path d="M7 5H3q0 6 5 7M17 5h4q0 6-5 7M12 15v3" fill="none" />
    </svg>
  );
}
